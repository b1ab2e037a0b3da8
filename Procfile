worker: node dist/workers/worker.js
coordinator: node dist/workers/coordinator.js
