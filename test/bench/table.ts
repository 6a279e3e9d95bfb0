export const printRow = (name, ...cells) =>
  console.log(name.padEnd(64), ...cells.map((cell) => String(cell).padStart(9)));
