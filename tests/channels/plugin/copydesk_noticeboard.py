import httpx2

from copydesk.channels import Channel, Delivery, Reply


class Noticeboard(Channel):
    title = "the noticeboard"
    limit = 400

    def send(self, delivery: Delivery) -> Reply:
        answer = httpx2.post(
            f"{self.server}/notes",
            headers={"Authorization": f"Bearer {self.secret}"},
            json={"text": delivery.part.text},
            timeout=delivery.seconds,
        )
        if answer.status_code in (400, 401, 429):
            return Reply("refused", detail=f"it answered {answer.status_code}")
        note = answer.raise_for_status().json()
        return Reply("confirmed", note["id"], url=note["url"])
