// Reads the parts that report/html/data.c wrote: from the page itself, or from scripts beside it.

// What is wrong with the report or its address, as opposed to a fault of these scripts.
class Missing extends Error {}
// A part that may be there on another try.
class Unloaded extends Missing {}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function indexBy(items, keyOf) {
  return new Map(items.map((item) => [keyOf(item), item]));
}

function distinct(items) {
  return [...new Set(items)];
}

// Turns each table of a part into a list of objects.
function expand(part) {
  for (const [name, value] of Object.entries(part)) {
    if (!value?.rows) continue;
    part[name] = value.rows.map((row) => {
      const record = {};
      for (let i = 0; i < row.length; i++) record[value.columns[i]] = row[i];
      return record;
    });
  }
  return part;
}

function embeddedPart(name) {
  const holder = document.getElementById(`part-${name}`);
  return holder && expand(JSON.parse(holder.textContent));
}

const report = embeddedPart("index");
const runsById = indexBy(report.runs, (run) => run.id);
const countsByRun = groupBy(report.counts, (count) => count.run);
const revisionsById = indexBy(report.revisions, (revision) => revision.id);
const casesByName = indexBy(report.revisions, (revision) => revision.name);
const bisectionsById = indexBy(report.bisections, (bisection) => bisection.id);

const arrivals = new Map();
window.lastgoodPart = (name, part) => arrivals.set(name, part);

function loadScript(name) {
  const path = `${report.folder}/${name}.js`;
  const advice =
    "Keep its folder beside this page, or write one file with: lastgood report --single FILE";
  return new Promise((resolve, reject) => {
    const finish = () => {
      if (arrivals.has(name)) return resolve(expand(arrivals.get(name)));
      loads.delete(name);
      reject(new Unloaded(`${path} could not be loaded. ${advice}`));
    };
    const src = `${path}?${report.written}`;
    document.head.append(el("script", { src, onload: finish, onerror: finish }));
  });
}

const loads = new Map();

async function loadPart(name) {
  if (!loads.has(name)) loads.set(name, embeddedPart(name) ?? loadScript(name));
  return loads.get(name);
}

// What an address asked for, unless the report lacks it.
function required(found, what) {
  if (!found) throw new Missing(`This report has no ${what}.`);
  return found;
}
