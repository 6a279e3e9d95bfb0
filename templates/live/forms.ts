// Every form keeps a draft until the server has its text.
import { all, one } from "../dom.js";
import { messageOf, settings, storage } from "./page.js";
import { post } from "./server.js";

interface Fields {
  text: string;
  option?: number;
}

interface Draft extends Fields {
  key: string;
}

interface FormOptions {
  /** The name under which the form's draft is stored. */
  name: string;
  action: string;
  body?: object;
  onSent?: () => void;
}

const DRAFTS = `draft:${settings.version}:`;

/** The names of this version's drafts. */
export const draftNames = (): string[] => storage.namesStartingWith(DRAFTS).map((name) => name.slice(DRAFTS.length));
export const discardDraft = (name: string): void => storage.set(DRAFTS + name, null);
export const readDraft = (name: string): Draft | null => storage.get<Draft>(DRAFTS + name);

function fieldsOf(form: HTMLFormElement): Fields {
  const option = form.querySelector<HTMLInputElement>("[name=option]:checked");
  return { text: form.querySelector("textarea")?.value ?? "", ...(option && { option: Number(option.value) }) };
}

/** Makes `form` post its fields and `body` to `action`. */
export function connectForm(form: HTMLFormElement, { name, action, body, onSent }: FormOptions): void {
  const text = form.querySelector("textarea");
  const problem = one(".problem", form);
  const draft = readDraft(name);
  // The idempotency key is stored with the draft, so a comment whose response was lost in a reload is not posted twice.
  let key = draft?.key ?? crypto.randomUUID();
  if (draft && text) text.value = draft.text;
  for (const radio of all<HTMLInputElement>("[name=option]", form))
    radio.checked = Number(radio.value) === draft?.option;

  const setBusy = (isBusy: boolean): void => {
    form.ariaBusy = isBusy ? "true" : null;
    if (text) text.readOnly = isBusy;
  };
  const send = async (): Promise<void> => {
    setBusy(true);
    try {
      const onRetry = (): void => problem.replaceChildren("The server is down. This is sent once it is back.");
      await post(action, { ...body, ...fieldsOf(form), key }, onRetry);
      discardDraft(name);
      key = crypto.randomUUID();
      problem.textContent = "";
      form.reset();
      onSent?.();
    } catch (error) {
      problem.textContent = messageOf(error);
    } finally {
      setBusy(false);
    }
  };

  form.addEventListener("input", () => {
    const fields = fieldsOf(form);
    key = crypto.randomUUID();
    storage.set(DRAFTS + name, fields.text || "option" in fields ? { ...fields, key } : null);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!form.ariaBusy) void send();
  });
}
