/** The version of the event log's format, in stored threads and in traces alike. */
export const FORMAT_VERSION = 1;
