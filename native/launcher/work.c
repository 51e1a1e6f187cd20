// Estimates whether Node would save more time on a pack than it takes to start.
//
// The header gives only the count of objects. So the launcher reads ahead, and inflates a sample of
// the bytes: text costs git several times as much as random bytes do, and a delta of a few bytes
// can make a large object. A wrong estimate costs time, but never changes a verdict.
#include "launcher/launcher.h"

#define ZLIB_CONST
#include <zlib.h>

// In nanoseconds on Zen 5, fitted to the packs of `npm run bench -- git`. Only the ratios matter.
static const double NODE_START = 38e6;
static const double PER_OBJECT = 480, PER_INFLATED_BYTE = 3.3, PER_BYTE_FROM_DELTA = 0.8;

// The first SAMPLE bytes of each STRETCH are inflated, from the first stream that starts there.
enum { STRETCH = 32 << 10, SAMPLE = 1 << 10 };

// Reading ahead stops after PATIENCE_MILLISECONDS. A sender that slow hides Node's start-up time,
// so Node then gets the pack if the estimated saving is half of NODE_START, or if the pack has
// MANY_OBJECTS.
enum { PATIENCE_MILLISECONDS = 200, MANY_OBJECTS = 5000 };

struct stream {
  int result;  // Z_STREAM_END, Z_BUF_ERROR if the bytes ran out first, or another error
  size_t packed, inflated;
  uint8_t start[20];  // of what it inflates to
};

// The bytes inflated and consumed so far, halved. It bounds the time that a hostile pack can take.
static double spent;
static bool is_spent(void) { return spent * PER_INFLATED_BYTE > NODE_START; }

static struct stream inflate_stream(const uint8_t *from, const uint8_t *limit) {
  static z_stream zlib;
  static uint8_t out[32 << 10];
  struct stream stream = {.result = zlib.state ? inflateReset(&zlib) : inflateInit(&zlib)};
  spent += 256;  // for its tables
  zlib.next_in = from;
  zlib.avail_in = limit - from;
  for (bool is_first = true; stream.result == Z_OK && !is_spent(); is_first = false) {
    const uLong before = zlib.total_in + zlib.total_out;
    zlib.next_out = out;
    zlib.avail_out = sizeof out;
    stream.result = inflate(&zlib, Z_NO_FLUSH);
    if (is_first) memcpy(stream.start, out, sizeof stream.start);
    spent += (zlib.total_in + zlib.total_out - before) / 2.0;
  }
  stream.packed = zlib.total_in;
  stream.inflated = zlib.total_out;
  return stream;
}

static bool is_zlib_header(const uint8_t *at) {
  return at[0] == 0x78 && (at[1] == 0x01 || at[1] == 0x5e || at[1] == 0x9c || at[1] == 0xda);
}

enum { OFFSET_DELTA = 6, ID_DELTA };
static int type_of(const uint8_t *entry) { return *entry >> 4 & 7; }

// Where the stream of an entry starts, or NULL if none does before `limit`.
static const uint8_t *stream_of(const uint8_t *entry, const uint8_t *limit) {
  const uint8_t *at = entry;
  for (int numbers = 1 + (type_of(entry) == OFFSET_DELTA); numbers > 0 && at < limit;) {
    numbers -= !(*at++ & 0x80);
  }
  // A base's id has either of two lengths.
  const bool has_id = type_of(entry) == ID_DELTA;
  for (int skip = has_id ? 20 : 0; skip <= (has_id ? LONGEST_ID : 0); skip += LONGEST_ID - 20) {
    if (limit - at > skip + 1 && is_zlib_header(at + skip)) return at + skip;
  }
  return NULL;
}

// A delta opens with its base's size and its result's, seven bits to a byte.
static double result_size(const struct stream *delta) {
  double size = 0, scale = 1;
  for (size_t at = 0, ended = 0; at < delta->inflated && at < sizeof delta->start; at++) {
    if (ended == 1) size += (delta->start[at] & 0x7f) * scale, scale *= 128;
    if (!(delta->start[at] & 0x80) && ++ended == 2) return size;
  }
  return 0;
}

// The saving for each packed byte of the entries in [from, limit), where `from` is the stream of
// the first. It is negative if no stream starts there.
static double sample(const uint8_t *from, const uint8_t *limit) {
  double saving = 0;
  const uint8_t *at = from;
  for (bool is_delta = false;;) {
    const struct stream stream = inflate_stream(at, limit);
    if (at == from && stream.result != Z_STREAM_END && stream.result != Z_BUF_ERROR) return -1;
    saving += stream.inflated * PER_INFLATED_BYTE;
    if (is_delta) saving += result_size(&stream) * PER_BYTE_FROM_DELTA;
    at += stream.packed;
    const uint8_t *next = stream.result == Z_STREAM_END && at < limit ? stream_of(at, limit) : NULL;
    if (!next) break;
    is_delta = type_of(at) >= OFFSET_DELTA;
    at = next;
  }
  return saving / (at - from);
}

// The same for a stretch. One that lies within an entry has the rate of the stretch before it.
static double sample_stretch(const uint8_t *from, double last_rate) {
  const uint8_t *limit = from + STRETCH - SAMPLE;
  for (const uint8_t *at = from; !is_spent() && (at = memchr(at, 0x78, limit - at)); at++) {
    const double rate = is_zlib_header(at) ? sample(at, at + SAMPLE) : -1;
    if (rate >= 0) return rate;
  }
  return last_rate;
}

// Whether the last stream in the buffer is followed by just a checksum. A pusher never closes its
// end, so nothing else shows that a small pack is whole.
static bool seems_whole(void) {
  const uint8_t *end = input.buffer + input.buffered;
  for (size_t back = 20; back < input.buffered && !is_spent(); back++) {
    if (!is_zlib_header(end - back)) continue;
    const struct stream stream = inflate_stream(end - back, end);
    const size_t rest = back - stream.packed;
    if (stream.result == Z_STREAM_END) {
      return (rest == 20 || rest == LONGEST_ID) && !stream_of(end - rest, end);
    }
    if (stream.result == Z_BUF_ERROR && back > SAMPLE) break;
  }
  return input.objects == 0;
}

bool is_worth_node(void) {
  const int64_t deadline = milliseconds() + PATIENCE_MILLISECONDS;
  double saving = input.objects * PER_OBJECT, rate = PER_INFLATED_BYTE;
  for (size_t sampled = 0; saving < NODE_START && !is_spent();) {
    if (sampled + STRETCH <= input.buffered) {
      rate = sample_stretch(input.buffer + sampled, rate);
      saving += rate * STRETCH;
      sampled += STRETCH;
    } else if (input.buffered >= MOST_BUFFERED) {
      break;
    } else if (!read_more(GULP, 1)) {
      if (input.is_over || seems_whole()) return false;
      const int64_t left = deadline - milliseconds();
      if (left <= 0) return saving > NODE_START / 2 || input.objects >= MANY_OBJECTS;
      read_more(GULP, (int)left);
    }
  }
  return true;
}
