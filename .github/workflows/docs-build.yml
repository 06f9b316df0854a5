# Builds the documentation and checks it. This runs a pull request's code, so it has a read-only token and no secrets.
# docs-publish.yml publishes what it builds.
name: Docs build

on:
  push:
    branches: [main, master]
  pull_request:
    types: [opened, reopened, synchronize, closed]

permissions:
  contents: read

env:
  # The folder to document.
  SOURCES: src/kernels

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      # A closed pull request builds nothing. Its run only tells docs-publish.yml to remove the preview.
      IS_OPEN: ${{ github.event.action != 'closed' }}
      PULL_REQUEST: ${{ github.event.pull_request.html_url }}
      SINCE: ${{ github.event.pull_request.base.sha }}
    steps:
      - name: Work out the address
        id: address
        env:
          # Set this repository variable if the site has a domain of its own.
          DOCS_URL: ${{ vars.DOCS_URL }}
        run: |
          repository=${GITHUB_REPOSITORY#*/}
          host=$(echo "${GITHUB_REPOSITORY%/*}.github.io" | tr '[:upper:]' '[:lower:]')
          if [ "$(echo "$repository" | tr '[:upper:]' '[:lower:]')" = "$host" ]; then repository=; fi
          address=${DOCS_URL:-https://$host/$repository}
          address=${address%/}/${PULL_REQUEST:+pr-preview/pr-${PULL_REQUEST##*/}/}
          base=/${address#*://*/}
          echo "SITE_URL=${address%"$base"}" >> "$GITHUB_ENV"
          echo "BASE_URL=$base" >> "$GITHUB_ENV"
      - uses: actions/checkout@v7
        if: env.IS_OPEN == 'true'
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v7
        if: env.IS_OPEN == 'true'
        with:
          node-version: 22
      - run: npm ci
        if: env.IS_OPEN == 'true'
      - name: Build the site
        id: build
        if: env.IS_OPEN == 'true'
        run: |
          out=$RUNNER_TEMP/docs
          if compgen -G 'docusaurus.config.*' > /dev/null; then
            npx --no docusaurus build --out-dir "$out/site"
            touch "$out/site/.nojekyll"
          else
            npx --no warpdoc build "$SOURCES" --out "$out/site" --url "$SITE_URL" --base-url "$BASE_URL" \
              ${SINCE:+--since "$SINCE" --pull-request "$PULL_REQUEST"}
          fi
          if [ -n "$SINCE" ]; then
            printf 'Documentation preview: [show](%s)\n\n' "$SITE_URL$BASE_URL" > "$out/comment.md"
            npx --no warpdoc diff "$(git merge-base "$SINCE" HEAD)" HEAD --dir "$SOURCES" --url "$SITE_URL$BASE_URL" >> "$out/comment.md"
            tail -n +3 "$out/comment.md" >> "$GITHUB_STEP_SUMMARY"
          fi
      - uses: actions/upload-artifact@v7
        if: env.IS_OPEN == 'true'
        with:
          name: docs
          path: ${{ runner.temp }}/docs
          include-hidden-files: true
          retention-days: 14
      - name: Check the documentation
        id: check
        if: env.IS_OPEN == 'true' && env.SINCE != ''
        run: npx --no warpdoc check "$SOURCES" --since "$SINCE" --format github
