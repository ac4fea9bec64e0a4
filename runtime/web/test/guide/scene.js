// A camera for Firefox and WebKit, whose own fake ones show only colours or a test card.
import fs from "node:fs";

/** From now on, the page's camera is a canvas's stream that shows this picture. */
export function showScene(page, file) {
  return page.evaluate(useCamera, fs.readFileSync(file).toString("base64"));
}

function useCamera(encoded) {
  navigator.mediaDevices.getUserMedia = async () => {
    const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
    const scene = await createImageBitmap(new Blob([bytes]));
    const sensor = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
    const context = sensor.getContext("2d");
    setInterval(() => context.drawImage(scene, 0, 0), 100);
    return sensor.captureStream();
  };
}
