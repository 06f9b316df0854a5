# Publishes what docs-build.yml built to the gh-pages branch. This has a token that can write, so it never runs a pull
# request's code, and takes no decision from the artifact.
name: Docs publish

on:
  workflow_run:
    workflows: [Docs build]
    types: [completed]
  # A preview shares the site's origin, so a fork's waits until someone with write access starts this by hand.
  workflow_dispatch:
    inputs:
      run:
        description: The id of the "Docs build" run to publish
        required: true

permissions:
  actions: read
  contents: write
  pages: write
  pull-requests: write

env:
  # The site's folder on the gh-pages branch, as in docs-build.yml. If this is empty, it is the root.
  SITE_FOLDER: ''

concurrency:
  group: docs-${{ inputs.run }}-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}-${{ github.event.workflow_run.event == 'workflow_dispatch' && github.event.workflow_run.id }}

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - name: Decide what to do
        id: plan
        uses: actions/github-script@ed597411d8f924073f98dfc5c65a23a2325f34cd # v8.0.0
        with:
          script: |
            const {repo, payload} = context;
            const run_id = Number(payload.workflow_run?.id ?? payload.inputs.run);
            const {data: run} = await github.rest.actions.getWorkflowRun({...repo, run_id});
            const {data: uploads} = await github.rest.actions.listWorkflowRunArtifacts({...repo, run_id, name: 'docs'});
            const isBuilt = uploads.artifacts.some(({expired}) => !expired);
            const isOurs = run.head_repository?.id === run.repository.id;
            const plan = (outputs) => Object.entries({run: run_id, ...outputs}).forEach(([name, value]) => core.setOutput(name, value));

            // A run does not say whether a branch or a tag was pushed, so docs-build.yml puts the tag into its name.
            const tag = /^Docs of the tag (\S+)$/.exec(run.display_title)?.[1];
            if (tag && isOurs && isBuilt && run.event === 'workflow_dispatch') return plan({action: 'deploy', tag});
            if (tag === run.head_branch && isOurs && isBuilt && run.event === 'push') {
              const commit = await github.rest.repos.getCommit({...repo, ref: `tags/${tag}`}).catch((error) => {
                if (error.status !== 404 && error.status !== 422) throw error;
              });
              if (commit?.data.sha === run.head_sha) return plan({action: 'deploy', tag});
              return core.info('The tag has been moved or deleted since this run.');
            }

            // The branch's latest run is deployed. Its tip may be a later commit, which started no run.
            const branch = payload.repository.default_branch;
            if (run.event === 'push' && isOurs && isBuilt && run.head_branch === branch) {
              const {data} = await github.rest.actions.listWorkflowRuns({...repo, workflow_id: run.workflow_id, branch, event: 'push', per_page: 1});
              if (data.workflow_runs.every(({id}) => id <= run_id)) return plan({action: 'deploy'});
            }
            if (run.event !== 'pull_request' || !run.head_repository) return core.info('Nothing to publish.');

            const head = `${run.head_repository.owner.login}:${run.head_branch}`;
            const pulls = (await github.paginate(github.rest.pulls.list, {...repo, state: 'all', head})).filter(
              (pull) => pull.head.sha === run.head_sha && pull.head.repo?.id === run.head_repository.id,
            );
            const open = pulls.filter(({state}) => state === 'open');
            const [pull] = open.length > 0 ? open : pulls;
            if (!pull || open.length > 1) return core.info('This commit is not the head of exactly one pull request.');
            const place = {number: pull.number, folder: `pr-preview/pr-${pull.number}`};
            if (pull.state === 'closed') return plan({...place, action: 'remove'});
            if (!isBuilt) return core.info('The build left nothing to publish.');
            plan({...place, action: isOurs || context.eventName === 'workflow_dispatch' ? 'preview' : 'wait'});

      # The default branch, for the publishing script and for the credentials that it pushes with.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        if: contains(fromJSON('["deploy", "preview", "remove"]'), steps.plan.outputs.action)
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        if: contains(fromJSON('["deploy", "preview"]'), steps.plan.outputs.action)
        with:
          name: docs
          path: ${{ runner.temp }}/docs
          run-id: ${{ steps.plan.outputs.run }}
          github-token: ${{ github.token }}
      - name: Change the gh-pages branch
        id: deploy
        if: contains(fromJSON('["deploy", "preview", "remove"]'), steps.plan.outputs.action)
        env:
          SITE: ${{ steps.plan.outputs.action != 'remove' && format('{0}/docs/site', runner.temp) || '' }}
          PREVIEW: ${{ steps.plan.outputs.folder }}
          TAG: ${{ steps.plan.outputs.tag }}
          LIMIT_MB: 1000
        run: node .github/warpdoc/publish.mjs
      # GitHub's manual says that a push with this workflow's token starts no build of Pages.
      - name: Ask Pages to serve the change
        id: serve
        if: steps.deploy.outcome == 'success'
        uses: actions/github-script@ed597411d8f924073f98dfc5c65a23a2325f34cd # v8.0.0
        with:
          script: |
            try {
              const {data: pages} = await github.rest.repos.getPages(context.repo);
              if (pages.build_type !== 'workflow' && pages.source?.branch === 'gh-pages' && pages.source.path === '/')
                await github.rest.repos.requestPagesBuild(context.repo);
              else core.warning('The site is on gh-pages, but GitHub Pages serves something else. See Settings > Pages.');
            } catch (error) {
              core.warning(
                error.status === 404
                  ? 'The site is on gh-pages. To serve it, choose that branch under Settings > Pages.'
                  : `The site is on gh-pages, but GitHub Pages did not take the request to serve it: ${error.message}`,
              );
            }

      - uses: marocchino/sticky-pull-request-comment@5770ad5eb8f42dd2c4f34da00c94c5381e49af88 # v3.0.5
        if: steps.plan.outputs.action == 'preview'
        with:
          header: warpdoc
          number: ${{ steps.plan.outputs.number }}
          path: ${{ runner.temp }}/docs/comment.md
      - uses: marocchino/sticky-pull-request-comment@5770ad5eb8f42dd2c4f34da00c94c5381e49af88 # v3.0.5
        if: steps.plan.outputs.action == 'wait'
        with:
          header: warpdoc
          number: ${{ steps.plan.outputs.number }}
          message: >-
            Documentation preview: waiting for approval. Once they have read the changes, a maintainer can publish it by
            running the "Docs publish" workflow with the run id `${{ steps.plan.outputs.run }}`.
      - uses: marocchino/sticky-pull-request-comment@5770ad5eb8f42dd2c4f34da00c94c5381e49af88 # v3.0.5
        if: steps.plan.outputs.action == 'remove'
        with:
          header: warpdoc
          number: ${{ steps.plan.outputs.number }}
          only_update: true
          message: 'Documentation preview: removed, since this pull request is closed.'
