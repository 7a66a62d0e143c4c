// One media element, kept at a given place on the shoot's clock. Its file holds spans of that clock end to end.

/** Seconds of error beyond which a seek is quicker than catching up. */
const RESYNC_SECONDS = 1;
/** The change of speed for each second of error, and its limit. */
const CATCH_UP_GAIN = 3;
const MAX_CATCH_UP = 0.5;
/** Browsers refuse a higher playbackRate. */
const MAX_RATE = 16;

/** Where a place on the shoot's clock is in a file of these spans, in frames. In a gap, that is where the next begins. */
function locate(spans, place) {
  let passed = 0;
  for (const { begin, end } of spans) {
    if (place < end) return { frame: passed + Math.max(place - begin, 0), rolling: place >= begin };
    passed += end - begin;
  }
  return { frame: passed - 1, rolling: false };
}

class ProxyMedia {
  #spans;
  #fps;
  /** The frame of the file that the element was last sent to, while it stands still. */
  #parkedAt = null;

  constructor(tag, { url, spans }, fps) {
    this.element = Object.assign(document.createElement(tag), { preload: "auto", muted: tag === "video", playsInline: true });
    if (url) this.element.src = url;
    this.#spans = spans;
    this.#fps = fps;
  }

  get usable() {
    return this.#spans.length > 0 && !this.element.error;
  }

  get busy() {
    return this.usable && (this.element.seeking || this.element.readyState < HTMLMediaElement.HAVE_CURRENT_DATA);
  }

  /** How many frames the element is ahead of `place`, or 0 if it is not playing. */
  lead(place) {
    if (this.element.paused || this.element.seeking || !this.usable) return 0;
    return this.element.currentTime * this.#fps - locate(this.#spans, place).frame;
  }

  #frameAt(place) {
    return Math.floor(locate(this.#spans, place).frame);
  }

  /** Whether park() has anything to do now. */
  mustPark(place) {
    const { paused, seeking } = this.element;
    return this.usable && (!paused || (!seeking && this.#parkedAt !== this.#frameAt(place)));
  }

  /** Stands still on the frame at `place`. A seek under way ends first, so call this until the element is not busy. */
  park(place) {
    if (!this.mustPark(place)) return;
    this.element.pause();
    const frame = this.#frameAt(place);
    if (frame === this.#parkedAt || this.element.seeking) return;
    this.#parkedAt = frame;
    // The middle of a frame is safe from the browser's rounding.
    this.element.currentTime = (frame + 0.5) / this.#fps;
  }

  /**
   * Plays at `speed`. A picture is hurried or held back to stay at `place`; sound is not, as that would be heard.
   * Beyond the browser's limit it goes from still to still, in silence.
   */
  run(place, speed) {
    const { element } = this;
    const { frame, rolling } = locate(this.#spans, place);
    if (!rolling || !this.usable || speed > MAX_RATE) return this.park(place);
    if (element.seeking) return;
    const error = element.currentTime - frame / this.#fps;
    // Playing an element that has ended would take it back to its start.
    if (element.ended && error < RESYNC_SECONDS) return;
    this.#parkedAt = null;
    if (Math.abs(error) > RESYNC_SECONDS * speed) element.currentTime = frame / this.#fps;
    const inStep = !element.muted || Math.abs(error) * this.#fps < 0.25 * speed;
    const catchUp = inStep ? 0 : clamp((-error * CATCH_UP_GAIN) / speed, -MAX_CATCH_UP, MAX_CATCH_UP);
    // In steps of 5%, since each change of rate costs the browser some work.
    const rate = Math.min(speed * (1 + Math.ceil(20 * Math.abs(catchUp)) * Math.sign(catchUp) * 0.05), MAX_RATE);
    if (element.playbackRate !== rate) element.playbackRate = rate;
    if (element.paused) element.play().catch(() => {}); // It is refused when a pause comes first.
  }
}
