/** Where built files are. The bundler replaces this module, since the bundle sits in that folder itself. */
export const distFolder = new URL('../../../dist/', import.meta.url);
