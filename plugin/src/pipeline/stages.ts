import {channel} from 'node:diagnostics_channel';

/** `plan` finds what each file depends on, and takes from the cache what still holds. */
export type Stage = 'read' | 'plan' | 'parse' | 'link' | 'analyze' | 'freeze';

/** The benchmark listens by this name. */
const stages = channel('warpdoc:stage');

export function endStage(stage: Stage): void {
  stages.publish(stage);
}

export function afterEachStage(act: (stage: Stage) => void): void {
  stages.subscribe((stage) => act(stage as Stage));
}

export function afterStage(wanted: Stage, act: () => void): void {
  afterEachStage((stage) => stage === wanted && act());
}
