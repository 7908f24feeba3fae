/** The Python module that runs cells. The site's build imports it to see what the start needs. */
export const KERNEL_MODULE = "sampan._notebook.session";
