import { printJson, printLines } from '../terminal.ts';

/** The log of a command that runs until it is stopped: a timed line for each event, as text or JSON. */
export function serviceLog(json: boolean): (message: string, fields?: object) => void {
  return (message, fields = {}) => {
    const time = new Date().toISOString();
    if (json) printJson({ time, message, ...fields });
    else printLines(`${time}  ${message}`);
  };
}
