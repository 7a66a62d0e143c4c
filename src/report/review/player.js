// The playhead. It follows the sound where there is any, and every angle follows it.

/** The part of its distance from the sound that the playhead makes up in a second. */
const SOUND_PULL = 8;

/** As speed_gain_db() in src/timeline/shot_clock.h. */
const volumeAt = (speed) => (speed > 1.25 ? 10 ** (-15 / 20) : 1);

class Player {
  #fps;
  #media;
  #onChange;
  /** In frames of the finished video, with a fraction. */
  #position = 0.5;
  /** After a seek or a jump, the playhead waits until every element has arrived. */
  #waiting = false;
  #lastTick = null;
  #isParking = false;
  #sequence;

  constructor(project, sequence, onChange) {
    this.#fps = project.fps;
    this.#onChange = onChange;
    this.#sequence = sequence;
    /** 0 when paused, and below that in reverse. */
    this.speed = 0;
    this.angles = project.cameras.map((camera) => new ProxyMedia("video", camera, project.fps));
    this.sound = new ProxyMedia("audio", project.sound, project.fps);
    this.#media = [...this.angles, this.sound];
    for (const { element } of this.#media) {
      for (const event of ["loadeddata", "seeked", "error"]) element.addEventListener(event, onChange);
      element.addEventListener("error", () => {
        notify(`Cannot play ${element.getAttribute("src")}. Keep that folder beside this page, or export the page again.`, 60);
      });
    }
    // A hidden page is not drawn, so nothing would keep the elements in step.
    document.addEventListener("visibilitychange", () => {
      this.play(0);
      this.tick(0);
    });
  }

  get sequence() {
    return this.#sequence;
  }

  /** It may be shorter than the last one. */
  set sequence(sequence) {
    this.#sequence = sequence;
    if (this.frame >= sequence.length) this.seek(this.frame);
  }

  get frame() {
    return Math.floor(this.#position);
  }

  get shootFrame() {
    return this.sequence.toShoot(this.frame);
  }

  get busy() {
    return this.#isParking || this.#media.some((media) => media.busy);
  }

  seek(frame) {
    this.#position = clamp(Math.floor(frame), 0, this.sequence.length - 1) + 0.5;
    this.#waiting = true;
    this.#onChange();
  }

  play(speed) {
    if (speed > 0 && this.frame === this.sequence.length - 1) this.seek(0);
    if (this.speed <= 0) this.seek(this.frame);
    this.speed = speed;
    this.#onChange();
  }

  /** Moves the playhead on to the time `now`, in milliseconds, and the elements with it. `onAir` is an index into the angles. */
  tick(now, onAir = 0) {
    if (this.speed !== 0 && this.#lastTick !== null) this.#advance((now - this.#lastTick) / 1000);
    const place = this.sequence.placeAt(this.#position);
    const { speed } = this.sequence.runAt(this.#position);
    this.sound.element.volume = volumeAt(speed);
    const running = () => this.speed > 0 && !this.#waiting;
    if (!running()) this.#park(this.angles[onAir]);
    this.#waiting &&= this.busy;
    if (running()) for (const media of this.#media) media.run(place, this.speed * speed);
    this.#lastTick = running() || this.speed < 0 ? now : null;
  }

  /** The others seek once this frame is drawn, since a browser runs all of their decoders at once. */
  #park(first) {
    first.park(this.shootFrame);
    if (this.#isParking || this.#media.every((media) => media === first || !media.mustPark(this.shootFrame))) return;
    this.#isParking = true;
    setTimeout(() => {
      this.#isParking = false;
      if (this.speed <= 0 || this.#waiting) for (const media of this.#media) media.park(this.shootFrame);
      this.#onChange();
    });
  }

  #advance(seconds) {
    if (this.#waiting && this.speed > 0) return;
    const run = this.sequence.runAt(this.#position);
    let step = seconds * this.speed * this.#fps;
    if (this.speed > 0) {
      const lead = this.sound.lead(this.sequence.placeAt(this.#position) + step * run.speed) / run.speed;
      step = Math.max(step + lead * Math.min(SOUND_PULL * seconds, 1), 0);
    }
    this.#position += step;
    if (this.#position < 0 || (this.#position >= run.stop && run.stop === this.sequence.length)) this.speed = 0;
    if (this.#position < 0) this.seek(0);
    else if (this.#position >= run.stop) this.seek(run.stop);
  }
}
