# Every night, lastgood installs the newest releases of the requirements in manifests/ (one file for
# each track), runs the cases in cases/, and bisects what newly fails. While anything is broken, one
# issue labelled "lastgood" lists the causes and the versions to pin.
#
# It reads these variables (Settings > Secrets and variables > Actions > Variables):
#   LASTGOOD_GIT_URL   required: the git repository to build lastgood from
#   LASTGOOD_GIT_REF   the tag or commit to build (default: that repository's default branch)
#   LASTGOOD_PAGES     "true" also publishes the report on GitHub Pages, which is usually public
name: lastgood nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

# Each night builds on the history of the one before.
concurrency:
  group: lastgood-nightly-${{ github.ref }}
  cancel-in-progress: false

permissions: {}

jobs:
  # This job runs releases that nobody has reviewed, so its token can only read.
  night:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      actions: read
    env:
      LASTGOOD_CACHE_LIMIT: 8G # of the 14 GB that a runner is sure to have
      # For each track's nightly builds, which are in the history's artifact. Whoever can read this
      # repository can download that, so set 0 if they may not have those builds.
      LASTGOOD_KEEP_LIMIT: 2G
    outputs:
      news: ${{ steps.news.outputs.news }}
      committed: ${{ steps.commits.outputs.committed }}
      page: ${{ steps.page.outcome == 'success' && format('pages-{0}', github.run_attempt) || '' }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Build lastgood
        env:
          LASTGOOD_GIT_URL: ${{ vars.LASTGOOD_GIT_URL }}
          LASTGOOD_GIT_REF: ${{ vars.LASTGOOD_GIT_REF }}
        run: |
          if [ -z "$LASTGOOD_GIT_URL" ]; then
            echo "::error::Set the variable LASTGOOD_GIT_URL to the repository of lastgood."
            exit 1
          fi
          git clone --quiet "$LASTGOOD_GIT_URL" "$RUNNER_TEMP/lastgood"
          cd "$RUNNER_TEMP/lastgood"
          git checkout --quiet "${LASTGOOD_GIT_REF:-HEAD}"
          make setup
          make -j"$(nproc)"
          echo "$PWD/build" >> "$GITHUB_PATH"

      # Some targets run in a network namespace, which Ubuntu 24.04 denies to ordinary users.
      - name: Allow network namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      # History is an artifact, because a cache may be evicted at any time. A fork can upload an
      # artifact of any name, so only this repository's own count.
      - name: Fetch the history
        id: history
        env:
          GH_TOKEN: ${{ github.token }}
          NEWEST: >-
            [.artifacts[] | select((.expired | not)
              and .workflow_run.head_repository_id == .workflow_run.repository_id
              and .workflow_run.head_branch == env.GITHUB_REF_NAME)]
            | max_by(.created_at) | .workflow_run.id // empty
        run: |
          artifacts="repos/$GITHUB_REPOSITORY/actions/artifacts?name=lastgood-history&per_page=100"
          run=$(gh api "$artifacts" --jq "$NEWEST")
          if [ -n "$run" ]; then
            gh run download "$run" --name lastgood-history --dir .lastgood
          else
            echo "::warning::There is no history of earlier nights, so this one starts afresh."
          fi

      - name: Run the night
        timeout-minutes: 330 # short of the job's six hours, so that the steps below still run
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          lastgood nightly --commit

      # Also after a failure or a cancellation, but never in place of a history that did not arrive.
      - name: Keep the history
        if: always() && steps.history.outcome == 'success'
        uses: actions/upload-artifact@v7
        with:
          name: lastgood-history
          path: .lastgood/
          include-hidden-files: true
          overwrite: true
          retention-days: 30

      - name: Keep the report
        if: always() && hashFiles('reports/index.html') != ''
        uses: actions/upload-artifact@v7
        with:
          name: lastgood-report
          path: reports/
          overwrite: true

      # A night that was cut short has no summary, and says nothing about the issue.
      - name: Sum up for the issue
        id: news
        if: always() && hashFiles('reports/summary.md') != ''
        run: |
          news=$(lastgood show night --format json | jq --raw-output '
            if .verdict == "regressed" then "regressed"
            elif any(.tracks[]; .history_lost) then "lost"
            elif any(.results[]; .bisection or .unexplained) then "broken"
            elif .verdict != "green" then "unjudged"
            elif any(.tracks[]; .problem) then "broken"
            else "mended" end')
          echo "news=$news" >> "$GITHUB_OUTPUT"

      - name: Pack the report for GitHub Pages
        id: page
        if: always() && vars.LASTGOOD_PAGES == 'true' && hashFiles('reports/index.html') != ''
        uses: actions/upload-pages-artifact@v5
        with:
          name: pages-${{ github.run_attempt }}
          path: reports/

      - name: Pack the commits
        id: commits
        if: always() && steps.history.outcome == 'success'
        run: |
          if [ "$(git rev-parse HEAD)" != "$GITHUB_SHA" ]; then
            git bundle create "$RUNNER_TEMP/night.bundle" "$GITHUB_SHA..HEAD"
            echo "committed=true" >> "$GITHUB_OUTPUT"
          fi

      - name: Hand the commits on
        if: always() && steps.commits.outputs.committed == 'true'
        uses: actions/upload-artifact@v7
        with:
          name: lastgood-commits
          path: ${{ runner.temp }}/night.bundle
          overwrite: true
          retention-days: 7

  push:
    needs: night
    if: always() && needs.night.outputs.committed == 'true'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.ref_name }}
          fetch-depth: 0

      - uses: actions/download-artifact@v8
        with:
          name: lastgood-commits
          path: ${{ runner.temp }}

      # A merge, unlike a rebase, keeps the commit ids that the report names.
      - name: Push the manifests
        run: |
          git fetch "$RUNNER_TEMP/night.bundle" HEAD
          if ! git diff --stat --exit-code HEAD...FETCH_HEAD -- ':!manifests/'; then
            echo "::error::The night changed files outside manifests/, so nothing is pushed."
            exit 1
          fi
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git merge --message "Merge the night's manifests" FETCH_HEAD
          git push

  # One issue holds the causes and the pins for as long as anything is broken.
  issue:
    needs: night
    if: >-
      !cancelled() && needs.night.outputs.news != ''
      && (github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch)
    runs-on: ubuntu-24.04
    permissions:
      issues: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: lastgood-report
          path: reports/

      - name: Update the issue
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NEWS: ${{ needs.night.outputs.news }}
          RUN: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: |
          issue=$(gh issue list --label lastgood --state open --json number --jq '.[0].number // empty')
          { cat reports/summary.md; printf '\nThe report is with %s\n' "$RUN"; } > issue.md
          case "$NEWS,${issue:+open}" in
            regressed, | unjudged,)
              gh label create lastgood --force --description "Kept up to date by lastgood nightly"
              gh issue create --label lastgood --title "The nightly run fails" --body-file issue.md ;;
            regressed,open)
              gh issue edit "$issue" --body-file issue.md
              gh issue comment "$issue" --body "There is a new regression, described above: $RUN" ;;
            broken,open)
              gh issue edit "$issue" --body-file issue.md ;;
            mended,open)
              gh issue close "$issue" --comment "Nothing that broke fails any more: $RUN" ;;
            lost,open)
              gh issue edit "$issue" --remove-label lastgood
              gh issue comment "$issue" --body "The history was lost, so no night can update this: $RUN" ;;
          esac

  publish:
    needs: night
    if: ${{ !cancelled() && needs.night.outputs.page != '' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
        with:
          artifact_name: ${{ needs.night.outputs.page }}
