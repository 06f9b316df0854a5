- uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
  with:
    node-version: 22
    package-manager-cache: false
- uses: actions/configure-pages@983d7736d9b0ae728b81ab479565c72886d7745b # v5.0.0
  id: warpdoc-pages
- name: Build the kernel reference
  shell: bash
  working-directory: ${{ github.workspace }}
  env:
    SOURCES: .
    WARPDOC: ''
    OUT: .
    ORIGIN: ${{ steps.warpdoc-pages.outputs.origin }}
    BASE_PATH: ${{ steps.warpdoc-pages.outputs.base_path }}
  run: |
    npm ci
    "$PWD/node_modules/.bin/warpdoc" build "$SOURCES" --out "$OUT" --url "$ORIGIN" --base-url "$BASE_PATH/warpdoc/"
