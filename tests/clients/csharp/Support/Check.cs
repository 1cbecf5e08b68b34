using System;
using System.Collections.Generic;

namespace Tickbox.Tests
{
    internal static class Check
    {
        public static void True(bool condition, string what)
        {
            if (!condition) throw new InvalidProgramException($"expected that {what}");
        }

        public static void Equal<T>(T expected, T actual) =>
            True(EqualityComparer<T>.Default.Equals(expected, actual), $"<{actual}> is <{expected}>");

        /// <summary>The items, with a space between each two.</summary>
        public static void Items<T>(string expected, IEnumerable<T> actual) =>
            Equal(expected, string.Join(" ", actual));

        public static void Holds(string part, string text) => True(text.Contains(part), $"<{text}> holds <{part}>");

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidProgramException($"expected a {typeof(T).Name}");
        }

        public static void Refused(string code, Action action) => Equal(code, Throws<TickboxException>(action).Code);
    }
}
