using System;
using System.Collections;
using System.Collections.Generic;

namespace Tickbox
{
    /// <summary>A view's bodies or scenery, in id order. <c>foreach</c> over it allocates nothing.</summary>
    public sealed class BodyList : IReadOnlyList<Body>
    {
        private const int MaxSpareTexts = 1024;

        private readonly View view;
        private BodyRecord[] records = new BodyRecord[64];
        private int count;

        // The texts that the game has read, by id and part. Those of a body that has gone are reused.
        private readonly Dictionary<long, JsonText> texts = new Dictionary<long, JsonText>(64);
        private readonly Stack<JsonText> spareTexts = new Stack<JsonText>(64);
        private readonly List<long> gone = new List<long>(64);

        internal BodyList(View view)
        {
            this.view = view;
        }

        public int Count
        {
            get
            {
                view.Refresh();
                return count;
            }
        }

        /// <summary>The native library's index for the texts of its first body.</summary>
        internal int FirstText { get; set; }

        public Body this[int index] =>
            index >= 0 && index < Count
                ? new Body(new Entity(this, index, view.Lease.Term, records[index]))
                : throw new ArgumentOutOfRangeException(nameof(index));

        public Body? Find(uint id)
        {
            view.Refresh();
            int index = IndexOf(id);
            return index < 0 ? (Body?)null : this[index];
        }

        /// <summary>The first with that name.</summary>
        public Body? Find(string name)
        {
            foreach (Body body in this)
            {
                if (body.Entity.Status["name"].Is(name)) return body;
            }
            return null;
        }

        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<Body> IEnumerable<Body>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal unsafe void Fill(IntPtr source, int size)
        {
            if (records.Length < size) records = new BodyRecord[size * 2];
            new ReadOnlySpan<BodyRecord>((void*)source, size).CopyTo(records);
            count = size;

            gone.Clear();
            foreach (KeyValuePair<long, JsonText> entry in texts)
            {
                if (IndexOf((uint)(entry.Key / 2)) >= 0) continue;
                gone.Add(entry.Key);
                if (spareTexts.Count < MaxSpareTexts) spareTexts.Push(entry.Value);
            }
            foreach (long key in gone) texts.Remove(key);
        }

        internal JsonValue Read(int index, int term, TextPart part)
        {
            view.Lease.Check(term);
            bool isStatus = part == TextPart.Status;
            long key = records[index].Id * 2L + (isStatus ? 0 : 1);
            JsonText text;
            if (!texts.TryGetValue(key, out text))
            {
                texts[key] = text = spareTexts.Count > 0 ? spareTexts.Pop() : new JsonText(view.Lease);
            }
            uint version = isStatus ? records[index].StatusVersion : records[index].DescriptionVersion;
            return view.Read(part, FirstText + index, version, text);
        }

        private int IndexOf(uint id)
        {
            for (int low = 0, high = count; low < high;)
            {
                int middle = (low + high) / 2;
                if (records[middle].Id == id) return middle;
                if (records[middle].Id < id) low = middle + 1;
                else high = middle;
            }
            return -1;
        }

        public struct Enumerator : IEnumerator<Body>
        {
            private readonly BodyList list;
            private int index;

            internal Enumerator(BodyList list)
            {
                this.list = list;
                index = -1;
            }

            public Body Current => list[index];

            object IEnumerator.Current => Current;

            public bool MoveNext() => ++index < list.Count;

            public void Reset() => index = -1;

            public void Dispose() { }
        }
    }
}
