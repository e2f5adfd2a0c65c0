// What the page knows of each stream. Nothing here touches the document.

const MOST_WORDS = 200_000;
const ASIDES = ["pause", "filler", "editing-term"];

class Turn {
  words = [];
  errors = [];
  roles = [];
  frames = [];
  fixed = 0;
  topic = null;
  speaker = null;
  ending = null;
  understood = null;

  // A tap may join in the middle of a turn, so positions count from the first one seen.
  constructor(id, first) {
    this.id = id;
    this.first = first;
  }

  take(update) {
    if (update.type === "topic") {
      this.topic = update.topics[0] ?? this.topic;
      return;
    }
    if (update.type === "domain") {
      this.understood = update.found ?? this.understood;
      return;
    }
    this.speaker = update.speaker ?? this.speaker;
    this.ending = update.endings[0] ?? this.ending;
    for (const name of ["words", "errors", "roles"]) {
      const { start, list } = update[name];
      this[name].length = Math.max(start - this.first, 0);
      this[name].push(...list.slice(Math.max(this.first - start, 0)));
    }
    while (this.frames.at(-1)?.start >= update.frames[0].start) this.frames.pop();
    this.frames.push(...update.frames);
    this.fixed = update.fixed - this.first;
  }

  text(index) {
    return this.words[index]?.[0] ?? "…";
  }

  // The kept words that follow a slip, as many as it has.
  replacement(index) {
    if (!this.errors[index] || ASIDES.includes(this.errors[index])) return [];
    const inSlip = (at) => this.errors[at] && !ASIDES.includes(this.errors[at]);
    let [start, end] = [index, index];
    while (inSlip(start - 1) && index - start < 20) start--;
    while (inSlip(end) && end - index < 20) end++;
    let next = end;
    while (this.errors[next] && next - end < 40) next++;
    const following = Array.from({ length: end - start }, (_, offset) => next + offset);
    return following.filter((at) => at < this.words.length && !this.errors[at]);
  }

  // The frames of the utterance that a word stands in, up to a few.
  framesAround(index) {
    const own = this.frames.findLastIndex((frame) => frame.start <= index + this.first);
    let [first, last] = [Math.max(own, 0), own];
    while (first > 0 && own - first < 3 && !this.frames[first].opens_utterance) first--;
    while (last - own < 3 && this.frames[last + 1]?.opens_utterance === false) last++;
    return this.frames.slice(first, last + 1).filter((frame) => frame.slots.length);
  }
}

class Stream {
  turns = new Map();
  updates = [];
  length = 0;

  take(update) {
    if (!this.turns.has(update.turn)) {
      if (update.type !== "words") return;
      this.turns.set(update.turn, new Turn(update.turn, update.words.start));
    }
    const turn = this.turns.get(update.turn);
    this.length -= turn.words.length;
    turn.take(update);
    this.length += turn.words.length;
    this.updates.push(update);
    if (this.updates.length > 2 * MOST_WORDS) this.#forgetOlderHalf();
  }

  // The turn and the index of each row from `first` up to `stop`.
  *rows(first, stop) {
    let offset = 0;
    for (const turn of this.turns.values()) {
      const end = Math.min(stop - offset, turn.words.length);
      for (let index = Math.max(first - offset, 0); index < end; index++) yield { turn, index, row: offset + index };
      offset += turn.words.length;
      if (offset >= stop) return;
    }
  }

  #forgetOlderHalf() {
    const recent = this.updates.slice(MOST_WORDS);
    Object.assign(this, new Stream());
    recent.forEach((update) => this.take(update));
  }
}
