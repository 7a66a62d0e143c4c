// Sets of frames, as in src/core/intervals.h: spans with a `begin` and an `end`, in order and without overlap.

const holds = (span, frame) => span.begin <= frame && frame < span.end;
const overlaps = (a, b) => a.begin < b.end && b.begin < a.end;
const byBegin = (a, b) => a.begin - b.begin;

function spanAt(set, frame) {
  const span = set[lastAtOrBefore(set, frame, ({ begin }) => begin)];
  return span && holds(span, frame) ? span : undefined;
}

/** `spans` may come in any order. */
function unionOf(spans) {
  const set = [];
  for (const { begin, end } of [...spans].sort(byBegin)) {
    const last = set.at(-1);
    if (last?.end >= begin) last.end = Math.max(last.end, end);
    else set.push({ begin, end });
  }
  return set;
}

/** The parts of `spans` outside the set `holes`. They keep their order and their other members. */
function without(spans, holes) {
  return spans.flatMap((span) => {
    const parts = [];
    let { begin } = span;
    for (let i = lastAtOrBefore(holes, begin, ({ end }) => end) + 1; holes[i]?.begin < span.end; ++i) {
      if (holes[i].begin > begin) parts.push({ ...span, begin, end: holes[i].begin });
      begin = holes[i].end;
    }
    if (begin === span.begin) return span;
    return begin < span.end ? [...parts, { ...span, begin }] : parts;
  });
}

const intersectionOf = (set, other) => without(set, without(set, other));
