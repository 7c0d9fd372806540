// Completes a text field from a list below it, by keyboard or by pointer.

import { element } from "./dom.js";

export function completeAsTyped(
  input: HTMLInputElement,
  suggest: (typed: string, signal: AbortSignal) => Promise<string[]>,
  onChoice: () => void,
): void {
  const list = element("ul", "");
  Object.assign(list, { id: `${input.id}-options`, role: "listbox", ariaLabel: "Completions", tabIndex: -1 });
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  let options: string[] = [];
  let active = -1;
  let asking = new AbortController();

  function show(labels: string[], activeAt = -1): void {
    [options, active] = [labels, activeAt];
    list.replaceChildren(...labels.map(option));
    list.hidden = labels.length === 0;
    input.ariaExpanded = String(!list.hidden);
    if (active < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${list.id}-${active}`);
  }

  function option(label: string, at: number): HTMLElement {
    const item = element("li", "", element("bdi", "", label));
    item.id = `${list.id}-${at}`;
    item.role = "option";
    item.ariaSelected = String(at === active);
    item.addEventListener("click", () => {
      choose(label);
    });
    return item;
  }

  function close(): void {
    asking.abort();
    show([]);
  }

  function choose(label: string): void {
    input.value = label;
    close();
    onChoice();
  }

  async function refresh(): Promise<void> {
    asking.abort();
    const { signal } = (asking = new AbortController());
    // What was highlighted belongs to the text as it was.
    show(options);
    // A failure here is not shown, since asking for the path will meet it again.
    const labels = await suggest(input.value.trimStart(), signal).catch(() => []);
    if (!signal.aborted) show(labels);
  }

  close();
  input.addEventListener("input", () => void refresh());
  input.addEventListener("blur", close);
  // A press that took the focus would close the list, and what was pressed would move before the click.
  document.addEventListener("mousedown", (event) => {
    const isControl = event.target instanceof Element && event.target.closest("button, [role=listbox]");
    if (isControl && !list.hidden) event.preventDefault();
  });
  document.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("button")) close();
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const chosen = options[active];
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (options.length === 0) void refresh();
      else if (event.key === "ArrowDown") show(options, (active + 1) % options.length);
      else show(options, (active < 1 ? options.length : active) - 1);
    } else if ((event.key === "Enter" || event.key === "Tab") && chosen !== undefined) {
      if (event.key === "Enter") event.preventDefault();
      choose(chosen);
    } else if (event.key === "Enter" || event.key === "Escape") {
      close();
    }
  });
}
