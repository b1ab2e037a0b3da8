/** The security headers of the API's replies. They never vary, so helmet is asked once. */

import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import helmet from 'helmet';

const securityHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: { defaultSrc: "'none'", frameAncestors: "'none'" },
  },
  // These govern only pages, or browsers long gone, and each costs every reply.
  crossOriginOpenerPolicy: false,
  originAgentCluster: false,
  xDnsPrefetchControl: false,
  xDownloadOptions: false,
  xFrameOptions: false,
  xPermittedCrossDomainPolicies: false,
  xXssProtection: false,
});

const sample = new ServerResponse(new IncomingMessage(new Socket()));
securityHeaders(sample.req, sample, () => undefined);

/** Names and values in turn. */
export const API_HEADERS = Object.entries(sample.getHeaders()).flat().map(String);
