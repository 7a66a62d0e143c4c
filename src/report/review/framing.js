// Where a camera's picture lies in its proxy and in the finished frame, as in src/timeline/geometry.h.

/** As a crop, this shows as much of the middle as fills the frame. */
const WHOLE_PICTURE = { x: 0, y: 0, width: 1, height: 1 };

const aspectOf = ({ width, height }) => width / height;
const isSameShape = (a, b) => Math.abs(Math.log(aspectOf(a) / aspectOf(b))) < 0.01;

const isSameCrop = (a, b) => Object.keys(WHOLE_PICTURE).every((key) => a?.[key] === b?.[key]);

/** The size of the camera's rotated picture at a frame of the shoot's clock. Its files may differ in shape. */
function pictureAt(camera, frame) {
  return camera.pictures[Math.max(lastAtOrBefore(camera.pictures, frame, (picture) => picture.begin), 0)];
}

/** The largest middle part of `box` that has this aspect. */
function fitted({ x = 0, y = 0, ...box }, aspect) {
  const width = Math.min(box.width, box.height * aspect);
  const height = width / aspect;
  return { x: x + (box.width - width) / 2, y: y + (box.height - height) / 2, width, height };
}

/** What is seen of `crop` when it fills `frame`, in shares of `picture`. */
const visiblePart = (crop, picture, frame) => fitted(crop, aspectOf(frame) / aspectOf(picture));

/** The part of `box` that `shares` names. */
function partOf(box, { x, y, width, height }) {
  return { x: box.x + x * box.width, y: box.y + y * box.height, width: width * box.width, height: height * box.height };
}
