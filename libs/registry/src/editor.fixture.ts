import { rollback, unpin } from './index.ts';
import { address, save } from './registry.fixture.ts';

// A process that changes one slot as fast as it can: `node editor <home> train|roll <rounds>`.
const [home, job, rounds] = process.argv.slice(2);
for (let round = 0; round < Number(rounds); round++) {
  if (job === 'train') await save(home, { keep: 3 });
  else
    await rollback(...address(home)).then(
      () => unpin(...address(home)),
      (error) => {
        if (!error.message.includes('no earlier live version')) throw error;
      },
    );
  if (round === 0) console.log('going');
}
