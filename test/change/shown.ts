/** Each chapter of a Change as its title and its files. */
export const chaptersOf = (change) => change.chapters.map(({ title, files }) => [title, ...files]);

export const edgesOf = (change) => change.connections.map(({ from, label, to }) => `${from} ${label} ${to}`).sort();

/** Commits `files` as a person does, and returns that commit's Change. */
export function committed(repo, files) {
  repo.write(files);
  repo.commit();
  return repo.json("show");
}
