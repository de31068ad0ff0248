// The CSS variables that a page may set. Their names are public, and those that they stand for are not.

import { complain } from "./parent.js";

// Each with the variable that it sets, and a property that takes the same values.
const VARIABLES = new Map([
  ["--spadille-background", ["--night", "color"]],
  ["--spadille-panel", ["--panel", "color"]],
  ["--spadille-control", ["--raised", "color"]],
  ["--spadille-border", ["--line", "color"]],
  ["--spadille-text", ["--ink", "color"]],
  ["--spadille-muted", ["--dim", "color"]],
  ["--spadille-accent", ["--gold", "color"]],
  ["--spadille-on-accent", ["--on-gold", "color"]],
  ["--spadille-good", ["--safe", "color"]],
  ["--spadille-bad", ["--danger", "color"]],
  ["--spadille-felt", ["--felt", "color"]],
  ["--spadille-card-back", ["--card-back", "color"]],
  ["--spadille-font", ["--sans", "font-family"]],
  ["--spadille-heading-font", ["--serif", "font-family"]],
  ["--spadille-scheme", ["color-scheme", "color-scheme"]],
  ["--spadille-height", ["--screen", "height"]],
]);
const LONGEST_VALUE = 200;

/** Replaces the last theme. */
export function setTheme({ variables }) {
  const { style } = document.documentElement;
  for (const [own] of VARIABLES.values()) style.removeProperty(own);
  for (const [name, value] of Object.entries(variables ?? {})) {
    const [own, property] = VARIABLES.get(name) ?? [];
    if (!own) complain(`${name} is not one of ${[...VARIABLES.keys()].join(", ")}.`);
    else if (typeof value === "string" && value.length <= LONGEST_VALUE && CSS.supports(property, value))
      style.setProperty(own, value);
    else complain(`${name} must be a CSS ${property}, of at most ${LONGEST_VALUE} characters.`);
  }
}
