<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% set root = site.url %}
<url><loc>{{ root }}</loc></url>
{% for href, date in posts %}
<url><loc>{{ root }}{{ href }}</loc><lastmod>{{ date }}</lastmod></url>
{% endfor %}
<url><loc>{{ root }}tags/</loc></url>
{% for tag, count in tags %}
<url><loc>{{ root }}{{ tag.href }}</loc></url>
{% endfor %}
</urlset>
