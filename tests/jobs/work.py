from jobs import worker
from jobs.kinds import Queue

QUEUE = Queue.DOCUMENTS


def nothing(job_id):
    return lambda: None


def finished(job):
    while worker.run_next(QUEUE):
        pass
    job.refresh_from_db()
    return job
