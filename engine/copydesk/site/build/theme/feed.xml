<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
<id>{{ site.url }}</id>
<title>{{ site.title }}</title>
{% if site.description %}
<subtitle>{{ site.description }}</subtitle>
{% endif %}
<link rel="self" type="application/atom+xml" href="{{ site.url }}feed.xml"/>
<link rel="alternate" type="text/html" href="{{ site.url }}"/>
<updated>{{ updated.isoformat() }}</updated>
<author><name>{{ site.author or site.title }}</name></author>
{% for post, id, content in entries %}
<entry xml:lang="{{ post.language }}">
<id>{{ id }}</id>
<title>{{ post.title }}</title>
<link rel="alternate" type="text/html" href="{{ site.url }}{{ post.href }}"/>
<published>{{ post.date.isoformat() }}</published>
<updated>{{ updates[post.href].isoformat() }}</updated>
{% for tag in post.tags %}
<category term="{{ tag.name }}"/>
{% endfor %}
{% if post.description %}
<summary>{{ post.description }}</summary>
{% endif %}
<content type="html">{{ content }}</content>
</entry>
{% endfor %}
</feed>
