const pad = (value: number): string => String(value).padStart(2, '0');

/** ISO 8601 in this machine's time zone, so that the day and the hour are those that the user sees. */
export function localIsoString(date: Date): string {
  const minutes = -Math.round(date.getTimezoneOffset());
  const shifted = new Date(date.getTime() + minutes * 60_000).toISOString();
  const size = Math.abs(minutes);
  return minutes
    ? shifted.replace('Z', `${minutes < 0 ? '-' : '+'}${pad(Math.floor(size / 60))}:${pad(size % 60)}`)
    : shifted;
}
