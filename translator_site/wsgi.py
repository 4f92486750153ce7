from django.core.wsgi import get_wsgi_application

from translator_site.home import prepare_home

prepare_home()
application = get_wsgi_application()
