# End the script of the job that deploys Pages with this command, where public is the folder that it publishes:
#   cp -r warpdoc-site public/warpdoc
# If that job has "needs" or "dependencies", add warpdoc-site to them. Give this job the same rules as that one.
warpdoc-site:
  image: node:22
  stage: .pre
  inherit:
    default: [tags]
  variables:
    SOURCES: .
    WARPDOC: ''
  script:
    - npm ci
    - export PATH="$PWD/node_modules/.bin:$PATH"
    - address="${CI_PAGES_URL%/}/warpdoc/"
    - base="/${address#*://*/}"
    - warpdoc build "$SOURCES" --out warpdoc-site --url "${address%"$base"}" --base-url "$base"
  artifacts:
    paths: [warpdoc-site]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
