struct Page { int head[4], body[56], tail[4]; };

int ends(const struct Page *p) {
  return p->head[0] * p->tail[0] + p->head[1] * p->tail[1]
       + p->head[2] * p->tail[2] + p->head[3] * p->tail[3];
}
