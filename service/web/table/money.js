// The API counts money in minor units. People read and type dollars and cents.

const KNOWN = new Set(Intl.supportedValuesOf("currency"));
const style = (currency) => new Intl.NumberFormat("en", { style: "currency", currency });

/** Decimal places. A currency that the browser does not know is shown in its minor units. */
export const places = (currency) => (KNOWN.has(currency) ? style(currency).resolvedOptions().maximumFractionDigits : 0);

export function money(amount, currency) {
  if (KNOWN.has(currency)) return style(currency).format(amount / 10 ** places(currency));
  const unit = currency !== "CHIP" ? currency : Math.abs(amount) === 1 ? "chip" : "chips";
  return `${amount.toLocaleString("en")} ${unit}`;
}

export const toMinor = (typed, currency) => Math.round(Number(typed) * 10 ** places(currency));
export const toTyped = (amount, currency) => (amount / 10 ** places(currency)).toFixed(places(currency));
