# Builds the documentation and checks it. This runs a pull request's code, so it has a read-only token and no secrets.
# docs-publish.yml publishes what it builds.
name: Docs build
# docs-publish.yml reads the tag from this name. Where it is empty, GitHub names the run as usual.
run-name: ${{ (inputs.tag || github.ref_type == 'tag') && format('Docs of the tag {0}', inputs.tag || github.ref_name) || '' }}

on:
  push:
    branches: [main, master]
    # Each of these tags gets a site of its own. To publish only some, give a pattern such as 'v*'.
    tags: ['**']
  pull_request:
    types: [opened, reopened, synchronize, closed]
  # No run starts for a tag that is older than this file, or that a workflow pushed with its own token.
  workflow_dispatch:
    inputs:
      tag:
        description: The tag to publish
        required: true

permissions:
  contents: read
  pages: read

env:
  # The folder to document.
  SOURCES: src/kernels
  # What npm installs warpdoc from. If this is empty, it is among the repository's own packages.
  WARPDOC: ''
  # The site's folder on the gh-pages branch, as in docs-publish.yml. If this is empty, it is the root.
  SITE_FOLDER: ''

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      # A closed pull request builds nothing. Its run only tells docs-publish.yml to remove the preview.
      IS_OPEN: ${{ github.event.action != 'closed' }}
      PULL_REQUEST: ${{ github.event.pull_request.html_url }}
      TAG: ${{ inputs.tag || (github.ref_type == 'tag' && github.ref_name) || '' }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        if: env.IS_OPEN == 'true'
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        if: env.IS_OPEN == 'true'
        with:
          node-version: 22
          # The cache would fail the run in a repository that has no lockfile.
          package-manager-cache: false
      - name: Work out the address
        id: address
        if: env.IS_OPEN == 'true'
        env:
          # A fork's run gets no variables, so this only overrides the address that GitHub Pages reports.
          DOCS_URL: ${{ vars.DOCS_URL }}
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ -z "$DOCS_URL" ] && [ -n "$GH_TOKEN" ]; then
            DOCS_URL=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .html_url) || DOCS_URL=
          fi
          repository=${GITHUB_REPOSITORY#*/}
          host=$(echo "${GITHUB_REPOSITORY%/*}.github.io" | tr '[:upper:]' '[:lower:]')
          if [ "$(echo "$repository" | tr '[:upper:]' '[:lower:]')" = "$host" ]; then repository=; fi
          address=${DOCS_URL:-https://$host/$repository}
          address=${address%/}/${SITE_FOLDER:+${SITE_FOLDER%/}/}
          root=/${address#*://*/}
          folder=${PULL_REQUEST:+pr-preview/pr-${PULL_REQUEST##*/}/}
          if [ -n "$TAG" ]; then folder=$(node .github/warpdoc/ask.mjs folder); fi
          {
            echo "SITE_URL=${address%"$root"}"
            echo "BASE_URL=$root$folder"
            echo "VERSIONS=${root}warpdoc-versions.json"
          } >> "$GITHUB_ENV"
      - name: Install warpdoc
        id: install
        if: env.IS_OPEN == 'true'
        run: |
          npm ci
          echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
      # What is checked out is the pull request merged into its base. The event's own base commit may be an older one.
      - name: Find the base
        id: base
        if: env.IS_OPEN == 'true' && env.PULL_REQUEST != ''
        run: echo "SINCE=$(git rev-parse HEAD^1)" >> "$GITHUB_ENV"
      # A run that was started by hand has checked out a branch, and takes only the sources from the tag.
      - name: Find the version's sources, and the version before it
        id: version
        if: env.IS_OPEN == 'true' && env.PULL_REQUEST == ''
        run: |
          if [ "$GITHUB_EVENT_NAME" = workflow_dispatch ]; then
            git show-ref --verify "refs/tags/$TAG"
            git worktree add --detach "$RUNNER_TEMP/tag" "refs/tags/$TAG"
            echo "CHECKOUT=$RUNNER_TEMP/tag" >> "$GITHUB_ENV"
          fi
          previous=$(node .github/warpdoc/ask.mjs previous)
          echo "PREVIOUS=$previous" >> "$GITHUB_ENV"
      - name: Build the site
        id: build
        if: env.IS_OPEN == 'true'
        run: |
          out=$RUNNER_TEMP/docs
          if [ -z "$WARPDOC" ] && compgen -G 'docusaurus.config.*' > /dev/null; then
            # A Docusaurus site has versions of its own, so a tag gets no site.
            if [ -z "$TAG" ]; then docusaurus build --out-dir "$out/site"; fi
          else
            flags=(--versions "$VERSIONS" ${PREVIOUS:+--since "$PREVIOUS"})
            if [ -n "$SINCE" ]; then flags=(--since "$SINCE" --pull-request "$PULL_REQUEST"); fi
            warpdoc build "${CHECKOUT:-.}/$SOURCES" --out "$out/site" --url "$SITE_URL" --base-url "$BASE_URL" "${flags[@]}"
          fi
          if [ -n "$SINCE" ]; then
            printf 'Documentation preview: [show](%s)\n\n' "$SITE_URL$BASE_URL" > "$out/comment.md"
            warpdoc diff "$SINCE" HEAD --dir "$SOURCES" --url "$SITE_URL$BASE_URL" >> "$out/comment.md"
            tail -n +3 "$out/comment.md" >> "$GITHUB_STEP_SUMMARY"
          fi
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: env.IS_OPEN == 'true'
        with:
          name: docs
          path: ${{ runner.temp }}/docs
          include-hidden-files: true
          retention-days: 14
      - name: Check the documentation
        id: check
        if: env.IS_OPEN == 'true' && env.PULL_REQUEST != ''
        run: warpdoc check "$SOURCES" --since "$SINCE" --format github
