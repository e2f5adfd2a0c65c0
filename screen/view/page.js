// Connects the figure, the panels beside it and the controls to the server.

const MOST_STREAMS = 200;
const PASTED_WORD_MS = 150;

const byId = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
const streams = new Map();
const figure = new Figure({ onChange: drawSoon, onOpen: showMessages });
let source = "";
let drawing = false;
let wanted = null;

function address(path, query = {}) {
  const url = new URL(path, location);
  url.search = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), ...query });
  return url;
}

const socketTo = (path) => new WebSocket(address(path).href.replace(/^http/, "ws"));
const report = (text) => (byId("status").textContent = text);
const table = (rows) => element("table", {}, ...rows.map(([name, ...cells]) => element("tr", {}, element("th", {}, name), ...cells.map((cell) => element("td", {}, cell)))));

function drawSoon() {
  if (drawing) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    figure.draw();
    drawPanels(figure.current);
  });
}

function drawPanels(current) {
  const turn = current?.turn;
  const frames = turn?.framesAround(current.index) ?? [];
  const said = (positions) => positions.map((position) => turn.text(position - turn.first)).join(" ");
  byId("meant").textContent = said(frames.flatMap((frame) => frame.slots.flatMap(([, positions]) => positions)));
  byId("frames").replaceChildren(
    ...frames.map((frame) => {
      const drawn = table(frame.slots.map(([role, positions]) => [role, said(positions).replace(/[,;:.?!]+$/, "")]));
      if (frame.errors.length) drawn.createCaption().append(`⚠ ${frame.errors.join(", ")}`);
      return drawn;
    }),
  );
  byId("turn-section").hidden = !turn?.ending;
  if (turn?.ending) {
    const { complete, act } = turn.ending;
    const finished = ["finished", element("meter", { value: complete, "aria-label": "finished" }), complete.toFixed(2)];
    byId("turn").replaceChildren(table([finished, ["act", act]]));
  }
  byId("form-section").hidden = !turn?.understood;
  if (turn?.understood) {
    const { intent, form } = turn.understood;
    const shown = (value) => (value === null ? "unclear" : typeof value === "object" ? Object.values(value).join(" ") : String(value));
    const values = Object.entries(form).map(([slot, value]) => [slot, shown(value)]);
    byId("form").replaceChildren(element("strong", {}, intent.label ?? "no intent"), ...(values.length ? [table(values)] : []));
  }
  byId("topic-section").hidden = !turn?.topic;
  if (turn?.topic) {
    const { classes, plausibilities } = turn.topic;
    const best = Object.entries(plausibilities).sort(([, one], [, other]) => other - one).slice(0, 3);
    const rows = best.map(([name, value]) => [name, element("meter", { value, "aria-label": name }), value.toFixed(2)]);
    byId("topic").replaceChildren(element("strong", {}, classes.join(", ") || "no class yet"), table(rows));
  }
}

async function showMessages({ turn, index }) {
  const answer = await fetch(address("decisions", { turn: turn.id, position: turn.first + index }));
  const shown = ({ module, decision }) => {
    if (!Array.isArray(decision)) return decision === true ? "yes" : decision?.path ?? (decision || "no");
    return decision.map((one) => (module.endsWith("-EQ?") ? turn.text(one - turn.first) : one)).join(", ") || "none";
  };
  const rows = (await answer.json()).map((found) => [found.module, shown(found), found.activation?.toFixed(2) ?? ""]);
  const about = element("p", {}, `About “${turn.text(index)}”, in the order said:`);
  byId("messages").replaceChildren(...(rows.length ? [about, table(rows)] : ["The messages about this word are no longer kept."]));
  about.scrollIntoView({ block: "nearest" });
}

function clearMessages() {
  byId("messages").replaceChildren("Click a word, or press Enter on it, to see what every module said of it.");
}

function choose(name) {
  if (figure.stream !== streams.get(name)) clearMessages();
  byId("streams").value = name;
  figure.show(streams.get(name) ?? new Stream());
}

function take(update) {
  if (update.type === "hello") {
    streams.clear();
    byId("streams").replaceChildren();
    byId("speak").hidden = byId("examples").hidden = !update.live;
    clearMessages();
    figure.show(new Stream());
    report((source = update.source));
  } else if (update.type === "gap") {
    report(`${source} ${update.missed ?? "Some"} messages were missed, so words may be missing or out of date.`);
  } else {
    if (!streams.has(update.stream)) addStream(update.stream);
    streams.get(update.stream).take(update);
    if (update.stream === wanted) {
      choose(wanted);
      wanted = null;
    }
  }
}

function addStream(name) {
  streams.set(name, new Stream());
  byId("streams").add(new Option(name, name));
  if (streams.size === 1) choose(name);
  if (streams.size > MOST_STREAMS) {
    const oldest = [...byId("streams").options].find((option) => !option.selected);
    streams.delete(oldest.value);
    oldest.remove();
  }
}

function watch() {
  const socket = socketTo("watch");
  socket.onmessage = (message) => {
    JSON.parse(message.data).forEach(take);
    drawSoon();
  };
  socket.onclose = () => {
    report("The server does not answer. Trying again…");
    setTimeout(watch, 1000);
  };
}

// What is typed is a recognizer's draft. It grows by one word at a time, so that a pasted sentence forms as well.
const typist = {
  socket: null,
  sent: [],
  ended: [],
  busy: false,

  async send(message) {
    if (!this.socket || this.socket.readyState > WebSocket.OPEN) {
      this.socket = socketTo("stream");
      this.socket.onmessage = ({ data }) => JSON.parse(data).type === "error" && report(JSON.parse(data).message);
      this.socket.onclose = ({ reason }) => reason && report(reason);
      await new Promise((done) => (this.socket.onopen = this.socket.onerror = done));
    }
    wanted = "typed";
    this.socket.send(JSON.stringify({ stream: "typed", ...message }));
  },

  async catchUp() {
    if (this.busy) return;
    this.busy = true;
    for (;;) {
      const words = (this.ended[0] ?? byId("sentence").value).split(/\s+/).filter(Boolean);
      if (words.join(" ") !== this.sent.join(" ")) {
        this.sent = words.slice(0, this.sent.length + 1);
        await this.send({ partial: this.sent });
        if (this.sent.length < words.length) await sleep(PASTED_WORD_MS);
      } else if (this.ended.length) {
        this.ended.shift();
        this.sent = [];
        await this.send({ end_of_turn: true });
      } else break;
    }
    this.busy = false;
  },
};

let playing = null;

async function play(file) {
  playing = new AbortController();
  byId("play").textContent = "Stop";
  report(`Playing ${file.name}`);
  wanted = file.name;
  try {
    const answer = await fetch(address("play", { stream: file.name }), { method: "POST", body: file, signal: playing.signal });
    report(answer.ok ? source : `${file.name}: ${await answer.text()}`);
  } catch (error) {
    report(error.name === "AbortError" ? source : `${file.name}: ${error.message}`);
  }
  playing = null;
  byId("play").textContent = "Play a file…";
}

// Draws what the page has seen of a stream again, at its own pace but without the long silences.
async function replay() {
  const [name, again] = [byId("streams").value, new Stream()];
  const updates = streams.get(name)?.updates ?? [];
  figure.show(again);
  for (const [index, update] of updates.entries()) {
    await sleep(Math.min(update.time - updates[Math.max(index - 1, 0)].time, 1.5) * 1000);
    if (figure.stream !== again) return;
    again.take(update);
    drawSoon();
  }
  choose(name);
}

byId("sentence").addEventListener("input", () => typist.catchUp());
byId("speak").addEventListener("submit", (event) => {
  event.preventDefault();
  typist.ended.push(byId("sentence").value);
  byId("sentence").value = "";
  typist.catchUp();
});
byId("examples").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  byId("sentence").value = target.textContent;
  byId("speak").requestSubmit();
});
byId("play").addEventListener("click", () => (playing ? playing.abort() : byId("file").click()));
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) play(target.files[0]);
  target.value = "";
});
byId("streams").addEventListener("change", ({ target }) => choose(target.value));
byId("replay").addEventListener("click", replay);
watch();
