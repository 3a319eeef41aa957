// What differs between two manifests. The catalogue tells which packages count as the same.

function direction(catalogue, a, b) {
  if (!a || !b) return a ? "removed" : "added";

  const lists = (one, other) => one.alike?.some((number) => catalogue.packages[number] === other);
  if (a === b || lists(a, b) || lists(b, a)) return "same";
  if (a.kind === "variable" || !a.version || !b.version) return "changed";
  if (a.rank === b.rank) return "rebuilt";
  return a.rank < b.rank ? "upgraded" : "downgraded";
}

// A change with its `kind` and `direction` for each package of the layers that both recorded.
function compareManifests(catalogue, from, to) {
  const sides = [from, to].map(({ packages }) =>
    indexBy(
      packages.map((number) => catalogue.packages[number]),
      (each) => `${each.kind} ${each.name}`,
    ),
  );
  const recorded = (kind) => from.kinds.includes(kind) && to.kinds.includes(kind);
  return distinct([...sides[0].keys(), ...sides[1].keys()])
    .map((name) => sides.map((side) => side.get(name)))
    .filter(([a, b]) => recorded((a ?? b).kind))
    .sort(([a, b], [c, d]) => (a ?? b).rank - (c ?? d).rank)
    .map(([a, b]) => ({
      kind: (a ?? b).kind,
      name: (a ?? b).name,
      from: a?.version,
      to: b?.version,
      direction: direction(catalogue, a, b),
      from_build: a,
      to_build: b,
    }));
}

// Of a manifest, only the packages that the other lacks.
function without(manifest, other) {
  const shared = new Set(other.packages);
  return { ...manifest, packages: manifest.packages.filter((number) => !shared.has(number)) };
}

// None if the report lacks one of the two.
function manifestChanges(catalogue, fromKey, toKey) {
  const [from, to] = [catalogue.manifests[fromKey], catalogue.manifests[toKey]];
  if (!from || !to) return [];
  const changes = compareManifests(catalogue, without(from, to), without(to, from));
  return changes.filter((change) => change.direction !== "same");
}
