using System;

namespace Tickbox
{
    /// <summary>The core's notices, one at a time. None is parsed unless it is asked for.</summary>
    internal sealed class NoticeQueue
    {
        private const string Opening = "{\"type\":\"";

        private static readonly string[] Types =
        {
            "state", "event", "ack", "predicted", "correction", "pong", "cancelled", "advanced",
            "prediction", "status", "error", "close", "welcome",
        };

        private readonly JsonText text = new JsonText(
            new Lease("this was lent until its listener returned: keep a Clone()"));

        private byte[] lines = new byte[16 << 10];
        private int size;
        private int start;
        private int next;

        public ReadOnlySpan<byte> Line => new ReadOnlySpan<byte>(lines, start, next - start);

        /// <summary>Moves on to the next notice. Returns its type if that is known, or null after the last.</summary>
        public string MoveNext(Core core)
        {
            Expire();
            if (next == size) Fill(core.TakeNotices());
            if (size == 0) return null;
            start = next;
            next = Array.IndexOf(lines, (byte)'\n', start, size - start) + 1;

            if (!Has(Opening, start)) return "welcome"; // the only one that may start otherwise
            int name = start + Opening.Length;
            foreach (string type in Types)
            {
                if (Has(type, name) && lines[name + type.Length] == '"') return type;
            }
            return "";
        }

        public JsonValue Parse() => text.Read(Line);

        public void Expire() => text.Lease.Expire();

        // The line's end stops it, since no word holds one.
        private bool Has(string word, int at)
        {
            foreach (char letter in word)
            {
                if (lines[at++] != letter) return false;
            }
            return true;
        }

        private void Fill(ReadOnlySpan<byte> fresh)
        {
            if (lines.Length < fresh.Length) lines = new byte[fresh.Length * 2];
            fresh.CopyTo(lines);
            size = fresh.Length;
            next = 0;
        }
    }
}
