/**
 * Whether a text has a time of the last half minute, also in base64. That is its Unix time, or a date or clock with its
 * minutes and seconds, which are the same in nearly every zone.
 */
export function showsTheTime(text: string): boolean {
  const recent = Array.from({ length: 30 }, (_, ago) => new Date(Date.now() - 1000 * ago));
  const forms = recent.flatMap((time) => {
    const [year, clock] = [time.getUTCFullYear(), time.toISOString().slice(14, 19)];
    return [
      `${Math.floor(time.getTime() / 1000)}`,
      `${year}.{4,10}${clock.replace(":", ".?")}`,
      `\\d\\d:${clock}`,
    ];
  });
  const decoded = (text.match(/(?<=: "?)[\w+/]{12,}/g) ?? []).map((word) =>
    Buffer.from(word, "base64").toString(),
  );
  return new RegExp(forms.join("|")).test([text, ...decoded].join("\n"));
}
