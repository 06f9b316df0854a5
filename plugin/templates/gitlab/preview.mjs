// Builds a merge request's site for the address that is given as the argument.
import {buildSite} from './build.mjs';

const {SINCE, CI_MERGE_REQUEST_PROJECT_URL, CI_MERGE_REQUEST_IID} = process.env;

buildSite({
  address: new URL(process.argv[2]),
  since: SINCE,
  pullRequest: `${CI_MERGE_REQUEST_PROJECT_URL}/-/merge_requests/${CI_MERGE_REQUEST_IID}`,
});
