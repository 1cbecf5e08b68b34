using System;

namespace Tickbox
{
    /// <summary>Makes each short string once, since a game reads the same names every frame.</summary>
    internal static class StringPool
    {
        private const int MaxLength = 64;
        private const int Slots = 8192;

        [ThreadStatic] private static string[] strings;
        [ThreadStatic] private static int count;

        public static string Get(char[] chars, int start, int length)
        {
            if (length > MaxLength) return new string(chars, start, length);
            if (strings == null || count == Slots / 2)
            {
                strings = new string[Slots];
                count = 0;
            }

            uint hash = 2166136261; // FNV-1a
            for (int i = 0; i < length; i++) hash = unchecked((hash ^ chars[start + i]) * 16777619);
            uint slot = hash % Slots;
            for (; strings[slot] != null; slot = (slot + 1) % Slots)
            {
                if (Same(strings[slot], chars, start, length)) return strings[slot];
            }
            count++;
            return strings[slot] = new string(chars, start, length);
        }

        public static bool Same(string text, char[] chars, int start, int length)
        {
            if (text.Length != length) return false;
            for (int i = 0; i < length; i++)
            {
                if (text[i] != chars[start + i]) return false;
            }
            return true;
        }
    }
}
