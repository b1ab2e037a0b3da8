release: node dist/src/cli/main.js migrate
web: node dist/workers/web.js
worker: node dist/workers/worker.js
coordinator: node dist/workers/coordinator.js
