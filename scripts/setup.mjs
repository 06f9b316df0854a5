// Makes a fresh clone ready to run: installs the packages, builds the plugin and, with --browser, finds a Chromium.
import {execSync} from 'node:child_process';
import {existsSync, statSync} from 'node:fs';
import {findChromium} from './chromium.mjs';

const run = (command) => execSync(command, {stdio: 'inherit'});
const installed = 'node_modules/.package-lock.json';

// Installing builds the plugin too.
if (!existsSync(installed) || statSync(installed).mtimeMs < statSync('package-lock.json').mtimeMs) run('npm ci');
else run('npm run --silent compile');

if (process.argv.includes('--browser') && !findChromium()) {
  const isRootOnDebian =
    process.getuid?.() === 0 && existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release');
  run(
    isRootOnDebian
      ? 'apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y chromium'
      : 'npx playwright install chromium',
  );
}
