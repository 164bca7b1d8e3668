import { groupBy } from "@davit/core";
import { APPROXIMATE, THE_PROJECT } from "../digest.ts";
import { type Content, html, linkTo, type Markup } from "./markup.ts";
import { counted, type Row } from "./model.ts";
import type { Part } from "./parts.ts";
import { ACTIONS } from "./rows.ts";

/** Each cluster with its apps, and with what is said once for many objects. */
export function clustersSection(parts: readonly Part[]): Markup {
  return html`<section id="clusters"><h2>${parts.length > 1 ? "Clusters" : "Cluster"}</h2>
    <div class="clusters">${parts.map(cardOf)}</div></section>`;
}

function cardOf({ report, notices, facts, shared, rows }: Part): Markup {
  const { cluster, context, server, namespace, project, approximate } = report;
  const place = [
    cluster !== undefined && context !== cluster && context && `context ${context}`,
    (cluster ?? context) && server,
    !project && namespace && `namespace ${namespace}`,
  ];
  const byApp = groupBy(rows, ({ app }) => app);
  const names = [...(byApp.has(THE_PROJECT) ? [THE_PROJECT] : []), ...report.apps.map(({ name }) => name)];
  const apps = names.map(
    (name) => html`<tr>
      <th scope="row"><a href="#objects" data-cluster="${cluster ?? ""}" data-app="${name}">${name}</a></th>
      <td>${countsOf(byApp.get(name) ?? [])}</td></tr>`,
  );
  const common = shared.map(
    ({ tag, text, count }) =>
      html`<tr><th scope="row">${linkTo(tag, text, counted(count, "object"))}</th><td><code>${text}</code></td></tr>`,
  );
  return html`<article class="card">
    <header><h3>${cluster ?? context ?? server}</h3><span class="dim">${place.filter(Boolean).join(" · ")}</span></header>
    ${[...(approximate ? [APPROXIMATE] : []), ...notices].map((notice) => html`<p>${notice}</p>`)}
    ${tableOf(report.apps.length > 1 ? "Apps" : "App", apps)}
    ${tableOf("Shared changes", common)}
    ${facts.map(([label, text]) => html`<p class="dim">${label}: ${text}.</p>`)}
  </article>`;
}

function tableOf(caption: string, rows: readonly Markup[]): Content {
  return rows.length > 0 && html`<table><caption>${caption}</caption>${rows}</table>`;
}

function countsOf(rows: readonly Row[]): Content {
  const byAction = groupBy(rows, ({ action }) => action);
  return ACTIONS.map((action) => {
    const count = byAction.get(action)?.length.toLocaleString("en");
    return count && html`<span class="badge ${action}">${count} ${action}</span> `;
  });
}
