// The release line of a blamed package: good, bad, untestable, and not run.

// A longer stretch of releases in one state is drawn as its ends and a gap.
const LONGEST_STRETCH = 4;
const LANDMARKS = ["last_good", "first_bad", "last_broken", "first_fixed"];

function releaseAt(blame, landmark) {
  const side = landmark.startsWith("last") ? blame.from_build : blame.to_build;
  return withBuild(blame.kind, blame[landmark], side);
}

function landmarkOf(blame, release) {
  return LANDMARKS.find((key) => releaseAt(blame, key) === release.version)?.replace("_", " ");
}

function releaseWords(release) {
  return release.state === "unknown" ? "not run" : release.state;
}

function releaseItem(blame, release) {
  const landmark = landmarkOf(blame, release);
  return el(
    "li",
    {
      class: `${release.state} ${landmark ? "landmark" : ""}`,
      title: shortenPaths(release.reason),
    },
    el("b", {}, release.version),
    el("small", {}, landmark ?? releaseWords(release), release.yanked && ", yanked"),
  );
}

function releaseStretches(blame) {
  const stretches = [];
  for (const release of blame.releases) {
    const last = stretches.at(-1)?.at(-1);
    const isPlain = (each) => !landmarkOf(blame, each) && !["good", "bad"].includes(each.state);
    if (last?.state === release.state && isPlain(last) && isPlain(release))
      stretches.at(-1).push(release);
    else stretches.push([release]);
  }
  return stretches;
}

function releaseLine(blame) {
  if (blame.releases.length === 0) return null;

  const items = releaseStretches(blame).map((stretch) =>
    stretch.length > LONGEST_STRETCH
      ? el(
          "li",
          {
            class: `${stretch[0].state} gap`,
            title: stretch.map((each) => each.version).join(", "),
          },
          el("b", {}, `${stretch.length} more`),
          el("small", {}, releaseWords(stretch[0])),
        )
      : stretch.map((release) => releaseItem(blame, release)),
  );
  return el("ol", { class: "releases", "aria-label": `Releases of ${blame.name}` }, items);
}
