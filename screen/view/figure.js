// Draws the paper's Figure 5. Only the rows in sight exist, so an hour costs no more than a sentence.

const ROW_HEIGHT = 30;

// Strings become text nodes, so no word of a speaker's is ever read as markup.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function square(strength, filled, meaning) {
  const drawn = element("span", { class: filled ? "square" : "square hollow", role: "img", "aria-label": meaning, title: meaning });
  drawn.style.scale = Math.max(strength, 0.15);
  return drawn;
}

const clock = (seconds) => (seconds == null ? "" : `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`);

class Figure {
  #grid = document.getElementById("figure");
  #rows = document.getElementById("rows");
  #following = true;
  stream = new Stream();
  selected = null;

  constructor({ onChange, onOpen }) {
    Object.assign(this, { onChange, onOpen });
    this.#grid.addEventListener("scroll", () => {
      const { scrollTop, clientHeight, scrollHeight } = this.#grid;
      this.#following = scrollTop + clientHeight > scrollHeight - ROW_HEIGHT;
      onChange();
    });
    // Rows are drawn anew at every word, so a click could end on another element than it began on.
    this.#rows.addEventListener("pointerdown", (event) => {
      const target = event.target.closest("[data-row]");
      if (!target || event.button) return;
      this.select(Number(target.dataset.row));
      if (target.matches(".row")) onOpen(this.current);
    });
    this.#rows.addEventListener("click", (event) => event.preventDefault());
    this.#grid.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(onChange).observe(this.#grid);
  }

  // The selected word, or else the last one.
  get current() {
    const row = Math.min(this.selected ?? Infinity, this.stream.length - 1);
    return this.stream.rows(row, row + 1).next().value;
  }

  show(stream) {
    this.stream = stream;
    this.select(null);
  }

  select(row) {
    this.selected = row === null ? null : Math.max(Math.min(row, this.stream.length - 1), 0);
    this.#following = row === null;
    if (row !== null) {
      const top = this.selected * ROW_HEIGHT;
      this.#grid.scrollTop = Math.max(Math.min(this.#grid.scrollTop, top), top + 2 * ROW_HEIGHT - this.#grid.clientHeight);
    }
    this.onChange();
  }

  draw() {
    const [grid, current] = [this.#grid, this.current];
    this.#rows.style.height = `${this.stream.length * ROW_HEIGHT}px`;
    if (this.#following && this.selected === null) grid.scrollTop = grid.scrollHeight;
    const first = Math.max(Math.floor(grid.scrollTop / ROW_HEIGHT) - 5, 0);
    const inSight = [...this.stream.rows(first, first + grid.clientHeight / ROW_HEIGHT + 10)];
    const replacing = this.selected === null || !current ? [] : current.turn.replacement(current.index);
    this.#rows.replaceChildren(...inSight.map((one) => this.#row(one, one.turn === current.turn && replacing.includes(one.index))));
    grid.setAttribute("aria-rowcount", this.stream.length + 1);
    grid.setAttribute("aria-activedescendant", this.selected === null ? "" : `row-${this.selected}`);
  }

  #row({ turn, index, row }, replacing) {
    const [text, labels, strengths, start] = turn.words[index] ?? ["…", ["", "", "", "", false], [0, 0, 0, 0, 0]];
    const [error, opens] = [turn.errors[index], labels[4]];
    const cell = (...children) => element("span", { role: "gridcell" }, ...children);
    const category = (at) => cell(square(strengths[at], true, `activation ${strengths[at]}`), labels[at].replace("-group", ""));
    const verdict = error ? cell(element("span", { class: "why" }, `✕ ${error}`)) : cell(turn.roles[index] ?? "");
    const replacement = turn.replacement(index);
    if (replacement.length) {
      const target = row + replacement[0] - index;
      const words = replacement.map((at) => turn.text(at)).join(" ");
      verdict.append(" → ", element("a", { href: `#row-${target}`, "data-row": target, tabindex: -1 }, words));
    }
    const kinds = { row: true, deleted: error, opens, first: !index && row, draft: index >= turn.fixed, replacing };
    const drawn = element(
      "div",
      {
        id: `row-${row}`,
        class: Object.keys(kinds).filter((kind) => kinds[kind]).join(" "),
        role: "row",
        "data-row": row,
        "aria-rowindex": row + 2,
        "aria-selected": row === this.selected,
      },
      element("span", { class: "word", role: "rowheader", title: text }, text),
      ...[0, 2, 1, 3].map(category),
      cell(square(strengths[4], opens, `${opens ? "starts a phrase" : "goes on"}, activation ${strengths[4]}`)),
      verdict,
      element("span", { class: "when", role: "gridcell" }, [clock(start), turn.speaker].filter(Boolean).join(" ")),
    );
    drawn.style.top = `${row * ROW_HEIGHT}px`;
    return drawn;
  }

  #press(event) {
    const current = this.current;
    if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.floor(this.#grid.clientHeight / ROW_HEIGHT) - 2;
    const targets = {
      ArrowDown: current.row + 1,
      ArrowUp: current.row - (this.selected !== null),
      PageDown: current.row + page,
      PageUp: current.row - page,
      Home: 0,
      End: this.stream.length - 1,
      Escape: null,
      Enter: current.row,
      r: current.row + (current.turn.replacement(current.index)[0] ?? current.index) - current.index,
    };
    const key = event.key === "R" ? "r" : event.key;
    if (!(key in targets)) return;
    event.preventDefault();
    this.select(targets[key]);
    if (key === "Enter") this.onOpen(current);
  }
}
