const SUFFIXES: Record<string, number> = { '': 1, k: 1e3, 千: 1e3, 万: 1e4, m: 1e6 };

/**
 * Reads a number as people type it: "50,000", "５００００", "$50k", "5万". Gives NaN for anything else, such as
 * "50,00", whose comma could mean either of two things.
 */
export function parseNumber(typed: string): number {
  const text = typed.normalize('NFKC').replaceAll('。', '.').trim().toLowerCase();
  const [, digits, suffix = ''] = /^\$?\s*(-?(?:\d{1,3}(?:[, ]\d{3})+|\d*)(?:\.\d*)?)\s*([k千万m]?)$/.exec(text) ?? [];
  // Rounded, since 1.1 * 1000 is not 1100 in binary.
  return digits ? Number((Number(digits.replace(/[, ]/g, '')) * SUFFIXES[suffix]!).toPrecision(15)) : NaN;
}

const format = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat('en-US', options).format;
const twoPlaces = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
const signed = format({ ...twoPlaces, signDisplay: 'exceptZero' });

export const formatPrice = format(twoPlaces);
export const formatMoney = format({ style: 'currency', currency: 'USD', maximumFractionDigits: 0 });
export const formatPercent = (percent: number): string => `${signed(percent)}%`;

/** The class that colours a gain or a loss. */
export const trendOf = (change: number): 'up' | 'down' => (change < 0 ? 'down' : 'up');
