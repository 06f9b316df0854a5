# Publishes the kernel reference on GitLab Pages, and reviews merge requests. This needs GitLab 17.9 or later.
.warpdoc:
  image: node:22
  stage: deploy
  needs: []
  inherit:
    default: [tags]
  variables:
    # The folder to document.
    SOURCES: .
    # What npm installs warpdoc from. If this is empty, it is among the repository's own packages.
    WARPDOC: ''
    # Changes are counted from an older commit, so the whole history is needed.
    GIT_DEPTH: '0'
  before_script:
    - npm ci
    - export PATH="$PWD/node_modules/.bin:$PATH"
    # A merged results pipeline has checked out the merge, whose base is the tip of the target branch.
    - export SINCE="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"

# Deploys the default branch's site, with the sites of the tags beside it.
warpdoc-pages:
  extends: .warpdoc
  resource_group: warpdoc-pages
  script:
    - node .gitlab/warpdoc/deploy.mjs
  pages:
    publish: warpdoc-site
  artifacts:
    paths: [warpdoc-site]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    # Each of these tags gets a site of its own. To publish only some, write a test such as $CI_COMMIT_TAG =~ /^v/.
    - if: $CI_COMMIT_TAG

# Links the diff from the merge request, and fails if the merge request adds an error to the documentation.
warpdoc-check:
  extends: .warpdoc
  script:
    - warpdoc diff "$SINCE" HEAD --dir "$SOURCES" > warpdoc-diff.md
    - warpdoc check "$SOURCES" --since "$SINCE"
  artifacts:
    when: always
    expose_as: Kernel changes
    paths: [warpdoc-diff.md]
    expire_in: 2 weeks
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

# A live preview is a parallel deployment of Pages, which only Premium and Ultimate have. It shares the site's origin,
# so a fork gets none. GitLab deletes it when the merge request is merged or closed.
warpdoc-preview:
  extends: .warpdoc
  script:
    - node .gitlab/warpdoc/preview.mjs "$CI_PAGES_URL"
  pages:
    publish: warpdoc-site
    path_prefix: mr-$CI_MERGE_REQUEST_IID
    expire_in: 2 weeks
  artifacts:
    paths: [warpdoc-site]
    expire_in: 2 weeks
  environment:
    name: warpdoc/mr-$CI_MERGE_REQUEST_IID
    url: $CI_PAGES_URL
    auto_stop_in: 2 weeks
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: never
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $GITLAB_FEATURES =~ /pages_multiple_versions/

# Any other merge request gets its site as an artifact, to download and serve on localhost.
warpdoc-download:
  extends: .warpdoc
  script:
    - node .gitlab/warpdoc/preview.mjs http://localhost
  artifacts:
    expose_as: Kernel reference
    paths: [warpdoc-site/]
    expire_in: 2 weeks
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID && $GITLAB_FEATURES =~ /pages_multiple_versions/
      when: never
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
