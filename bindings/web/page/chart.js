// The comparison as a table of bars.

/** @import { Timing } from "./messages.js" */

/**
 * A bar is as long as the people that its processor moves in a given time.
 * @param {HTMLTableElement} table
 * @param {Timing[]} timings
 * @param {string} gpuLabel
 */
export function drawChart(table, timings, gpuLabel) {
  const rates = timings.map(({ people, cpu, gpu }) => people / Math.min(cpu, gpu ?? cpu));
  const fastest = Math.max(...rates.filter(Number.isFinite));
  table.replaceChildren();
  for (const { people, cpu, gpu } of timings) {
    const group = table.createTBody();
    addRow(group, "CPU", cpu, people / cpu / fastest);
    if (gpu !== undefined)
      addRow(group, gpuLabel, gpu, people / gpu / fastest).classList.add("gpu");
    const heading = document.createElement("th");
    Object.assign(heading, { scope: "rowgroup", rowSpan: group.rows.length });
    heading.textContent = people.toLocaleString("en");
    group.rows[0].prepend(heading);
  }
}

/**
 * Returns the row's bar.
 * @param {HTMLTableSectionElement} group
 * @param {string} label
 * @param {number} milliseconds
 * @param {number} share Of the longest bar.
 */
function addRow(group, label, milliseconds, share) {
  const [row, bar] = [group.insertRow(), document.createElement("div")];
  bar.className = "bar";
  bar.style.width = `${100 * Math.min(share, 1)}%`;
  row.insertCell().append(label);
  row.insertCell().append(bar);
  row.insertCell().append(`${milliseconds.toFixed(1)} ms`);
  return bar;
}
