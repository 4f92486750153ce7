from celery import shared_task

from jobs import worker


@shared_task
def work(queue: str) -> None:
    while worker.run_next(queue):
        pass
