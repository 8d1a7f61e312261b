/** The version of the run log, stated in each log's first event. Apart from the schema, so that writing needs no zod. */
export const RUN_LOG_FORMAT = 1;
