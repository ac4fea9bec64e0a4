// WebKitGTK on a screen of its own. WEBKIT_DRIVER and XVFB name the programs.
import { spawn } from "node:child_process";
import { once } from "node:events";

import { By, WebDriver } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";

import { PATIENCE_MS } from "./browser.js";

/** As on an iPhone, only a tap starts sound. */
const FLAGS = [
  "--automation",
  "--enable-mock-capture-devices=true",
  "--autoplay-policy=allow-without-sound",
];

/** Returns a page with the few methods of Playwright's that the tests use. It closes after `t`. */
export async function launchWebKit(t) {
  const screen = spawn(process.env.XVFB, ["-displayfd", "1", "-screen", "0", "1024x1024x24"]);
  const [number] = await once(screen.stdout, "data");
  const port = await findFreePort();
  const service = new DriverService(process.env.WEBKIT_DRIVER, {
    port,
    loopback: true,
    args: [`--port=${port}`],
    env: { ...process.env, DISPLAY: `:${parseInt(number)}`, LANGUAGE: "en" },
  });
  const client = service.start(PATIENCE_MS).then((address) => new HttpClient(address));
  const options = { "webkitgtk:browserOptions": { args: FLAGS } };
  const driver = WebDriver.createSession(new Executor(client), options, () => service.kill());
  t.after(() => driver.quit().finally(() => screen.kill()));
  await driver.manage().setTimeouts({ script: PATIENCE_MS });
  await driver.manage().window().setRect({ width: 450, height: 880 });

  // As JSON, since the driver rounds numbers.
  const evaluate = async (work, argument = null) =>
    JSON.parse(
      await driver.executeScript(
        `return Promise.resolve((${work})(arguments[0])).then((value) => JSON.stringify(value ?? null))`,
        argument,
      ),
    );
  const waitForFunction = (condition, argument) =>
    // A page that reloads itself breaks off the script that runs in it.
    driver.wait(
      () => evaluate(condition, argument).catch(() => false),
      PATIENCE_MS,
      `${condition} ${argument}`,
      50,
    );
  return {
    driver,
    evaluate,
    waitForFunction,
    goto: (address) => driver.get(address),
    async click(selector) {
      await waitForFunction(
        (selector) =>
          !document.querySelector(".shield") && document.querySelector(selector).checkVisibility(),
        selector,
      );
      await driver.findElement(By.css(selector)).click();
    },
  };
}
